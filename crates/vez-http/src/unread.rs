//! Bodies that their handler did not read to the end, as when it refuses a request for its head.
//!
//! Left to itself, hyper would reply and then hang up without notice, losing whichever request a
//! client or a proxy sent next. So the rest is read first, or the reply says that it is the last.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::Request;
use hyper::body::{Frame, Incoming, SizeHint};
use tokio::sync::oneshot;

use crate::extract::{MAX_BODY_BYTES, read_within};

/// How long a reply waits for a body that nobody needs.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// Whatever the handler leaves of a body.
pub(crate) struct Unread(Option<oneshot::Receiver<Incoming>>);

impl Unread {
    pub fn of(request: Request<Incoming>) -> (Request<Body>, Self) {
        if request.body().is_end_stream() {
            return (request.map(|_| Body::empty()), Self(None));
        }
        let (back, rest) = oneshot::channel();
        (request.map(|body| Body::new(BorrowedBody(Some((body, back))))), Self(Some(rest)))
    }

    /// Throws the rest away. Says whether the connection can carry another request.
    pub async fn discard(self) -> bool {
        let Some(rest) = self.0.and_then(|mut rest| rest.try_recv().ok()) else { return true };
        if rest.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return false;
        }
        // Boxed, so that the many requests that never come here stay small.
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
