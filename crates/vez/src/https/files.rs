//! A certificate in files, which another program may renew.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use vez_http::Tls;

use super::certificate::Certificate;

const READ_EVERY: Duration = Duration::from_secs(5);

pub struct Files {
    /// The chain's and the key's.
    paths: [PathBuf; 2],
    /// What they had when they were last read.
    contents: [Vec<u8>; 2],
    /// See [`Certificate::name`].
    pub name: Option<String>,
}

impl Files {
    pub fn load(chain: PathBuf, key: PathBuf, tls: &Tls) -> Result<Self, String> {
        let mut files = Self { paths: [chain, key], contents: Default::default(), name: None };
        files.read(tls).map(|()| files)
    }

    /// A pair that cannot be used, such as one that is half written, leaves the old one in use.
    pub async fn keep_reading(mut self, tls: &Tls) {
        let mut last_problem = None;
        loop {
            tokio::time::sleep(READ_EVERY).await;
            let problem = self.read(tls).err();
            if let Some(error) = problem.as_ref().filter(|_| problem != last_problem) {
                tracing::error!(error, "the earlier certificate stays in use");
            }
            last_problem = problem;
        }
    }

    fn read(&mut self, tls: &Tls) -> Result<(), String> {
        let read = |path: &PathBuf| {
            std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
        };
        let ([chain, key], contents) =
            (&self.paths, [read(&self.paths[0])?, read(&self.paths[1])?]);
        if contents == self.contents && tls.has_certificate() {
            return Ok(());
        }
        let certificate = Certificate::from_pem(&contents[0], &contents[1])
            .map_err(|cause| format!("{} and {}: {cause}", chain.display(), key.display()))?;
        if certificate.expires_at < SystemTime::now() {
            tracing::error!("the certificate has expired, so browsers will refuse it");
        }
        tls.use_certificate(certificate.certified);
        tracing::info!("read the certificate");
        (self.contents, self.name) = (contents, certificate.name);
        Ok(())
    }
}
