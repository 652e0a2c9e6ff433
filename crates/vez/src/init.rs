//! `vez init`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use crate::check::DEFAULT_FILE;
use crate::failure::Failure;
use crate::process::print;

/// The name by which the starter file points editors to its schema.
const SCHEMA_FILE: &str = "vez.schema.json";

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, or the folder to write vez.yaml in. Vez writes vez.schema.json beside it,
    /// and leaves an existing configuration alone
    #[arg(default_value = DEFAULT_FILE)]
    path: PathBuf,
}

pub fn run(Args { path }: Args) -> Result<(), Failure> {
    let is_folder = path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
    let path = if is_folder { path.join(DEFAULT_FILE) } else { path };
    let failed = |error: std::io::Error| {
        Failure::failed(format!("cannot write {}: {error}", path.display()))
    };
    path.parent().map(fs::create_dir_all).transpose().map_err(failed)?;
    match File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Err(Failure::usage(format!(
                "{} already exists, and was left as it is",
                path.display()
            )));
        }
        file => file
            .and_then(|mut file| file.write_all(vez_config::STARTER.as_bytes()))
            .map_err(failed)?,
    }
    fs::write(path.with_file_name(SCHEMA_FILE), vez_config::schema()).map_err(failed)?;
    let flag = if path.as_os_str() == DEFAULT_FILE {
        String::new()
    } else {
        format!(" --config {}", path.display())
    };
    print(&format!(
        "Wrote {}, and {SCHEMA_FILE} for your editor. Next: vez serve{flag}",
        path.display()
    ))
}
