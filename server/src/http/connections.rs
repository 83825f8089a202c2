//! Accepts connections, and bounds their number and how long a client may dawdle.

use std::pin::pin;
use std::sync::Arc;

use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use socket2::SockRef;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::{App, router};

/// A request's line and headers.
const HEAD_BYTES: usize = 64 << 10;
/// Descriptors that connections must leave to the database and the workers.
const SPARE_DESCRIPTORS: u64 = 256;

/// After `stop` it takes no new request, and returns when the open ones have been answered.
pub async fn serve(mut listener: TcpListener, app: App, stop: impl Future<Output = ()>) {
    let (patience, open) = (app.settings.client_timeout(), app.metrics.connections.clone());
    let places = Arc::new(Semaphore::new(affordable(app.settings.connection_limit.get())));
    let routes = TowerToHyperService::new(router(app));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience);
    http.max_header_size(HEAD_BYTES).max_buf_size(2 * HEAD_BYTES);

    let (connections, mut stop) = (GracefulShutdown::new(), pin!(stop));
    loop {
        let next =
            async { (places.clone().acquire_owned().await, Listener::accept(&mut listener).await) };
        let (place, (stream, peer)) = tokio::select! {
            next = next => next,
            () = &mut stop => break,
        };
        // An event is a small write, which Nagle's algorithm would hold back.
        let _ = stream.set_nodelay(true);
        // The kernel then drops a client that has vanished, or has stopped reading.
        let _ = SockRef::from(&stream).set_tcp_user_timeout(Some(patience));
        let (routes, open) = (routes.clone(), open.clone());
        let service = service_fn(move |mut request| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        let connection = connections.watch(http.serve_connection(TokioIo::new(stream), service));
        tokio::spawn(async move {
            open.inc();
            let _ = connection.await;
            open.dec();
            drop(place);
        });
    }
    drop(listener);
    connections.shutdown().await;
}

/// Lifts the limit on open files, which is often 1,024, and tells how many connections then fit.
fn affordable(wanted: u16) -> usize {
    let lifted = getrlimit(Resource::RLIMIT_NOFILE)
        .and_then(|(_, most)| setrlimit(Resource::RLIMIT_NOFILE, most, most).map(|()| most));
    let room = lifted.unwrap_or(1024).saturating_sub(SPARE_DESCRIPTORS).max(1);
    if room < wanted.into() {
        tracing::warn!(connections = room, "the limit on open files allows fewer connections");
    }
    room.min(wanted.into()) as usize
}
