//! Small values kept by name, such as secrets.

use rusqlite::{OptionalExtension, params};

use crate::{Store, StoreError};

impl Store {
    pub async fn value(&self, name: &'static str) -> Result<Option<Vec<u8>>, StoreError> {
        self.writer
            .run(move |db| {
                db.query_row("SELECT value FROM named_values WHERE name = ?", [name], |row| {
                    row.get(0)
                })
                .optional()
            })
            .await
    }

    pub async fn set_value(&self, name: &'static str, value: Vec<u8>) -> Result<(), StoreError> {
        let sql = "INSERT OR REPLACE INTO named_values (name, value) VALUES (?, ?)";
        self.writer.run(move |db| db.execute(sql, params![name, value]).map(drop)).await
    }

    /// The stored value, which is `first` if there was none.
    pub async fn value_or(
        &self,
        name: &'static str,
        first: Vec<u8>,
    ) -> Result<Vec<u8>, StoreError> {
        let sql = "INSERT INTO named_values (name, value) VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value RETURNING value";
        self.writer.run(move |db| db.query_one(sql, params![name, first], |row| row.get(0))).await
    }
}
