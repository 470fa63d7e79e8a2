// Retakes docs/images/console.png from the tests' invented data. Run `npm run build` first.
import { setScene } from '../test/console/scene.js';
import { startConsole, visit } from '../test/console/support.js';
import { stopServers } from '../test/support/servers.js';

const setting = await startConsole();
try {
  await setScene(setting);
  // The scene happens in seconds, so it is spread over a working day for the charts.
  const earlier = (key: string): string => `abs(hashtext(${key}::text)) % 9 * interval '1 hour'`;
  await setting.docket.sql(`
    update docket.export_files set sent_at = sent_at - (4 - position) * interval '2 hours';
    update docket.messages set sent_at = sent_at - ${earlier('position')};
    update docket.actions set distributed_at = distributed_at - ${earlier('id')};
    update docket.reports set filed_at = filed_at - ${earlier('id')};
    update docket.print_states set changed_at = changed_at - interval '25 minutes'`);
  const page = await setting.signIn('ADMIN', { viewport: { width: 1280, height: 850 } });
  await visit(page, '.');
  await page.screenshot({ path: 'docs/images/console.png' });
} finally {
  await setting.stop();
  await stopServers();
}
