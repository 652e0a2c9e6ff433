//! Request bodies that a handler did not read to the end, such as after a wrong key.
//!
//! By default, hyper would reply and then close without warning, and the next request from a client
//! or proxy would be lost. So Vez reads the rest first, or replies with `Connection: close`.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::Request;
use hyper::body::{Frame, Incoming, SizeHint};
use tokio::sync::oneshot;

use crate::extract::{MAX_BODY_BYTES, read_within};

/// How long a reply waits for the rest of an unused body.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// The part of a body that the handler did not read.
pub(crate) struct Unread(Option<oneshot::Receiver<Incoming>>);

impl Unread {
    pub fn of(request: Request<Incoming>) -> (Request<Body>, Self) {
        if request.body().is_end_stream() {
            return (request.map(|_| Body::empty()), Self(None));
        }
        let (back, rest) = oneshot::channel();
        (request.map(|body| Body::new(BorrowedBody(Some((body, back))))), Self(Some(rest)))
    }

    /// Reads and drops the rest. Returns whether the connection can carry another request.
    pub async fn discard(self) -> bool {
        let Some(rest) = self.0.and_then(|mut rest| rest.try_recv().ok()) else { return true };
        if rest.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return false;
        }
        // Boxed, to keep the future small for the many requests that never reach this line.
        Box::pin(read_within(Body::new(rest), MAX_BODY_BYTES, LONGEST_WAIT)).await.is_ok()
    }
}

/// A body that goes back to its [`Unread`] if it is dropped before its end.
struct BorrowedBody(Option<(Incoming, oneshot::Sender<Incoming>)>);

impl HttpBody for BorrowedBody {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        self.0.as_mut().map_or(Poll::Ready(None), |(body, _)| Pin::new(body).poll_frame(context))
    }

    fn size_hint(&self) -> SizeHint {
        self.0.as_ref().map_or_else(SizeHint::default, |(body, _)| body.size_hint())
    }
}

impl Drop for BorrowedBody {
    fn drop(&mut self) {
        if let Some((body, back)) = self.0.take().filter(|(body, _)| !body.is_end_stream()) {
            back.send(body).ok();
        }
    }
}
