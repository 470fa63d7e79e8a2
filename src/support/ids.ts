export const isUuid = (id: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id);

export const isSerial = (id: string): boolean => /^\d{1,15}$/.test(id);
