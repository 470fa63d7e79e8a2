exports.up = (knex) =>
  knex.schema.createTable('saved_applications', (table) => {
    table.increments();
    table.string('email').notNullable().index();
    table.string('applicant_id');
    table.string('job_role');
    table.integer('recruiter_id').references('recruiters.id');
    table.json('session').notNullable();
    table.timestamp('submitted_at').index();
    table.timestamps(true, true);
    table.index('created_at');
  });

exports.down = (knex) => knex.schema.dropTable('saved_applications');
