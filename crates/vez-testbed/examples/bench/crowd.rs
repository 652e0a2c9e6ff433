//! Visitors who remember their tokens, which wrk cannot do across requests and restarts.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::{JoinSet, LocalSet};

/// Runs `visit` for all `clients` concurrently on this thread, and returns their shared state.
pub fn run<T: 'static, F: Future<Output = ()> + 'static>(
    address: &str,
    clients: usize,
    shared: T,
    visit: impl Fn(Client, Rc<RefCell<T>>) -> F,
) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let shared = Rc::new(RefCell::new(shared));
    LocalSet::new().block_on(&runtime, async {
        let (mut connected, mut visits) = (Vec::new(), JoinSet::new());
        for _ in 0..clients {
            let stream = TcpStream::connect(address).await.expect("`ulimit -n` allows this many");
            connected.push(Client { stream, buffer: Vec::with_capacity(1024) });
        }
        connected
            .into_iter()
            .for_each(|client| _ = visits.spawn_local(visit(client, shared.clone())));
        visits.join_all().await;
    });
    Rc::into_inner(shared).unwrap().into_inner()
}

/// One connection that is kept alive.
pub struct Client {
    stream: TcpStream,
    buffer: Vec<u8>,
}

pub struct Reply<'a> {
    pub status: u16,
    pub took: Duration,
    /// The head and the body.
    pub text: &'a str,
}

impl Client {
    /// `request` is a method and a path.
    pub async fn ask(&mut self, request: &str, header: &str, body: &str) -> Reply<'_> {
        let (began, length) = (Instant::now(), body.len());
        let request = format!(
            "{request} HTTP/1.1\r\nHost: vez\r\n{header}\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        self.stream.write_all(request.as_bytes()).await.unwrap();
        self.buffer.clear();
        while !is_whole(&self.buffer) {
            assert!(
                self.stream.read_buf(&mut self.buffer).await.unwrap() > 0,
                "the server hung up"
            );
        }
        let text = str::from_utf8(&self.buffer).unwrap();
        Reply { status: text[9..12].parse().unwrap(), took: began.elapsed(), text }
    }
}

impl Reply<'_> {
    /// The `Cookie` header with which a browser would go on in this sale.
    pub fn cookie(&self, sale: &str) -> Option<String> {
        let (_, rest) = self.text.split_once(&format!(": vez_{sale}="))?;
        Some(format!("Cookie: vez_{sale}={}", rest.split(';').next()?))
    }

    /// A text or a number in the JSON of the body.
    pub fn field(&self, name: &str) -> Option<&str> {
        let (_, rest) = self.text.split_once(&format!("\"{name}\":"))?;
        Some(rest.split([',', '}']).next()?.trim_matches('"'))
    }
}

pub fn bearer(token: &str) -> String {
    format!("Authorization: Bearer {token}")
}

fn header<'a>(head: &'a str, name: &str) -> Option<&'a str> {
    let mut headers = head.lines().filter_map(|line| line.split_once(": "));
    Some(headers.find(|(own, _)| own.eq_ignore_ascii_case(name))?.1)
}

fn is_whole(reply: &[u8]) -> bool {
    let lengths = || {
        let (head, body) = str::from_utf8(reply).ok()?.split_once("\r\n\r\n")?;
        Some((header(head, "content-length")?.parse().ok()?, body.len()))
    };
    lengths().is_some_and(|(promised, read): (usize, usize)| promised == read)
}
