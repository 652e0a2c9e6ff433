//! Request bodies that a handler did not read to the end, such as after a wrong key.
//!
//! By default, hyper would reply and then close without warning, and the next request from a client
//! or proxy would be lost. So Vez reads the rest first, or replies with `Connection: close`.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::{HeaderValue, Request, Version};
use http_body_util::{BodyExt, Limited};
use hyper::body::{Frame, Incoming, SizeHint};
use tokio::sync::oneshot;

use crate::activity::{Activity, Arrival};
use crate::extract::MAX_BODY_BYTES;

/// How long a reply waits for the rest of an unused body.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// The part of a body that the handler did not read.
pub(crate) struct Unread(Option<oneshot::Receiver<Incoming>>);

impl Unread {
    pub fn of(request: Request<Incoming>, activity: &Arc<Activity>) -> (Request<Body>, Self) {
        if request.body().is_end_stream() {
            return (request.map(|_| Body::empty()), Self(None));
        }
        let (back, rest) = oneshot::channel();
        let mut arrival = Arrival::begin(activity);
        // The heads of HTTP/1 are counted as they are read.
        if request.version() == Version::HTTP_2 {
            arrival.add(request.headers().values().map(HeaderValue::len).sum());
        }
        let borrow = |body| Body::new(BorrowedBody { body: Some((body, back)), arrival });
        (request.map(borrow), Self(Some(rest)))
    }

    /// Reads and drops the rest. Returns whether the connection can carry another request.
    pub async fn discard(self) -> bool {
        let Some(rest) = self.0.and_then(|mut rest| rest.try_recv().ok()) else { return true };
        if rest.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return false;
        }
        let mut rest = Limited::new(rest, MAX_BODY_BYTES);
        let reaches_end = async move {
            while let Some(frame) = rest.frame().await {
                frame.ok()?;
            }
            Some(())
        };
        // Boxed, to keep the future small for the many requests that never reach this line.
        Box::pin(tokio::time::timeout(LONGEST_WAIT, reaches_end)).await == Ok(Some(()))
    }
}

/// A body that goes back to its [`Unread`] if it is dropped before its end.
struct BorrowedBody {
    body: Option<(Incoming, oneshot::Sender<Incoming>)>,
    arrival: Arrival,
}

impl HttpBody for BorrowedBody {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        let Some((body, _)) = &mut self.body else { return Poll::Ready(None) };
        let frame = ready!(Pin::new(body).poll_frame(context));
        if let Some(Ok(frame)) = &frame {
            self.arrival.add(frame.data_ref().map_or(0, Bytes::len));
        }
        Poll::Ready(frame)
    }

    fn size_hint(&self) -> SizeHint {
        self.body.as_ref().map_or_else(SizeHint::default, |(body, _)| body.size_hint())
    }
}

impl Drop for BorrowedBody {
    fn drop(&mut self) {
        if let Some((body, back)) = self.body.take().filter(|(body, _)| !body.is_end_stream()) {
            back.send(body).ok();
        }
    }
}
