exports.seed = (knex) =>
  knex('recruiters')
    .insert([{ email: 'hiring@northgate-care.example' }, { email: 'people@riverside-homes.example' }])
    .onConflict('email')
    .ignore();
