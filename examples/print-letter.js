// Submits one letter, exports it, and watches its file go to the SFTP server.
import { randomUUID } from 'node:crypto';
import { authorization, call, watch } from './connect.js';

const instruction = `
  <i:actionInstruction xmlns:i="http://ons.gov.uk/ctp/response/action/message/instruction">
    <actionRequest>
      <actionId>${randomUUID()}</actionId>
      <responseRequired>false</responseRequired>
      <actionType>BSNOT</actionType>
      <caseId>${randomUUID()}</caseId>
      <iac>x7kq2mw9ht4b</iac>
      <exerciseRef>202701</exerciseRef>
      <surveyRef>139</surveyRef>
      <sampleUnitRef>49900000001</sampleUnitRef>
    </actionRequest>
  </i:actionInstruction>`;

await call('mutation ($xml: [String!]!) { instructionsSubmit(xml: $xml) { userErrors { message } } }', {
  xml: [instruction],
});

// There is no new job if the scheduled export has just taken the letter.
const { exportJob } = await call('mutation { exportRun { exportJob { id } userErrors { message } } }');
const { id } = exportJob ?? (await call('{ exportJobs(first: 1) { nodes { id } } }')).nodes[0];

const changes = watch(
  'subscription ($id: ID) { exportJobChanged(id: $id) { exportJob { status rowsDone rowsTotal } } }',
  { id },
);
for await (const { exportJob: job } of changes) {
  console.log(`${job.status}: ${job.rowsDone} of ${job.rowsTotal} letters`);
  if (['SUCCEEDED', 'FAILED'].includes(job.status)) break;
}

const { files } = await call('query ($id: ID!) { exportJob(id: $id) { files { name status downloadUrl } } }', { id });
for (const { name, status, downloadUrl } of files) {
  const download = await fetch(downloadUrl, { headers: { authorization } });
  console.log(`\n${name} (${status})\n${(await download.text()).trimEnd()}`);
}
