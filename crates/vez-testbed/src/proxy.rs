//! A TCP proxy between a node and its database. It can delay, cut and lose traffic.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub struct Proxy {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

#[derive(Debug, Default)]
struct State {
    delay: Duration,
    is_down: bool,
    open: Vec<TcpStream>,
    trap: Option<(Vec<u8>, Trap)>,
    is_holding: bool,
    bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Trap {
    LoseRequest,
    LoseReply,
    Hold,
}

impl Proxy {
    /// The proxy runs until the process ends.
    pub fn to(port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { port: listener.local_addr().unwrap().port(), state: Arc::default() };
        let own = proxy.clone();
        spawn(move || {
            for client in listener.incoming().flatten().filter(|_| !own.state().is_down) {
                let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { continue };
                own.state().open.push(client.try_clone().unwrap());
                own.carry(client.try_clone().unwrap(), server.try_clone().unwrap());
                own.carry(server, client);
            }
        });
        proxy
    }

    /// Adds this delay in each direction.
    pub fn delay(&self, delay: Duration) {
        self.state().delay = delay;
    }

    /// Closes every connection. If `stays_down`, new connections are refused too.
    pub fn cut(&self, stays_down: bool) {
        let mut state = self.state();
        state.is_down = stays_down;
        state.open.drain(..).for_each(|client| drop(client.shutdown(Shutdown::Both)));
    }

    /// Closes the next connection that sends `text`. If `arrives`, the database gets it first.
    pub fn cut_at(&self, text: &str, arrives: bool) {
        self.state().trap =
            Some((text.into(), if arrives { Trap::LoseReply } else { Trap::LoseRequest }));
    }

    /// Keeps back the next bytes that have `text` in them, until [`Self::let_go`].
    pub fn hold_at(&self, text: &str) {
        let mut state = self.state();
        (state.trap, state.is_holding) = (Some((text.into(), Trap::Hold)), true);
    }

    pub fn let_go(&self) {
        self.state().is_holding = false;
    }

    /// Whether the text given to [`Self::cut_at`] or [`Self::hold_at`] has been seen.
    pub fn has_caught(&self) -> bool {
        self.state().trap.is_none()
    }

    /// The bytes that have passed, in both directions.
    pub fn bytes(&self) -> usize {
        self.state().bytes
    }

    fn carry(&self, mut from: TcpStream, mut to: TcpStream) {
        to.set_nodelay(true).ok();
        let (proxy, (sender, on_the_way)) = (self.clone(), mpsc::channel::<(Instant, Vec<u8>)>());
        spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                let bytes = &buffer[..length];
                proxy.state().bytes += length;
                let trap = proxy
                    .state()
                    .trap
                    .take_if(|(text, _)| bytes.windows(text.len()).any(|part| part == text));
                match trap.map(|(_, trap)| trap) {
                    Some(Trap::LoseRequest) => break,
                    Some(Trap::LoseReply) => drop(from.shutdown(Shutdown::Both)),
                    Some(Trap::Hold) => {
                        while proxy.state().is_holding {
                            sleep(Duration::from_millis(10));
                        }
                    }
                    None => {}
                }
                sender.send((Instant::now() + proxy.state().delay, bytes.to_vec())).ok();
            }
        });
        spawn(move || {
            for (due, bytes) in on_the_way {
                sleep(due.saturating_duration_since(Instant::now()));
                to.write_all(&bytes).ok();
            }
            to.shutdown(Shutdown::Write).ok();
        });
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}
