exports.up = (knex) =>
  knex.schema
    .createTable('applicants', (table) => {
      table.increments('applicant_id');
      table.string('username').notNullable().unique();
      table.timestamps(true, true);
    })
    .createTable('applications', (table) => {
      table.increments();
      table.string('email').notNullable().index();
      table.integer('applicant_id').references('applicants.applicant_id');
      table.json('session').notNullable();
      table.timestamp('submitted_at');
      table.timestamps(true, true);
    })
    .createTable('reports', (table) => {
      table.increments();
      table.string('email').notNullable();
      table.string('note');
      table.text('session').notNullable();
      table.timestamp('submitted_at');
      table.timestamps(true, true);
    })
    .createTable('uploads', (table) => {
      table.string('url');
      table.date('uploaded_on');
    })
    .createTable('verify_lookup', (table) => {
      table.string('uan');
      table.string('date_of_birth');
    })
    .createTable('cepr_lookup', (table) => {
      table.string('cepr').primary();
      table.string('dob');
    });

exports.down = (knex) => knex.raw('drop table applications, applicants, reports, uploads, verify_lookup, cepr_lookup');
