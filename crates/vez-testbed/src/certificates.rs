//! A certificate authority, and a certificate that it has signed for `localhost`.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tempfile::TempDir;

use crate::database::{output, server_user};

#[derive(Debug)]
pub struct Certificates(TempDir);

impl Certificates {
    pub fn generate() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let make = |name: &str, more: &str| {
            let arguments = format!(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} -keyout {name}.key -out {name}.pem {more}"
            );
            output(Command::new("openssl").current_dir(&folder).args(arguments.split_whitespace()));
        };
        make("authority", "");
        make(
            "server",
            "-CA authority.pem -CAkey authority.key -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
        );
        std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o755)).unwrap();
        std::os::unix::fs::chown(folder.path().join("server.key"), server_user(), None).unwrap();
        Self(folder)
    }

    /// `name` is `authority.pem`, `server.pem` or `server.key`.
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }
}
