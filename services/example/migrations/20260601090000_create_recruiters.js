exports.up = (knex) =>
  knex.schema.createTable('recruiters', (table) => {
    table.increments();
    table.string('email').notNullable().unique();
    table.timestamps(true, true);
  });

exports.down = (knex) => knex.schema.dropTable('recruiters');
