//! The explorer over HTTP, for this machine alone.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::{Method, Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use polytwist::web::Explorer;

/// More than there can be jobs, so that a job can always be cancelled.
const WORKERS: usize = 8;
/// A request's head and its body each have this long to arrive.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_BODY: usize = 2 << 20;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
}

/// The extension that says what a body is, and the body; or a status and its reason.
type Answer = Result<(&'static str, String), (u16, &'static str)>;

impl Server {
    /// Listens on loopback. Port 0 is any that is free.
    pub(crate) fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves for ever, unless it cannot begin.
    pub(crate) fn run(self, explorer: Explorer) -> io::Error {
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(WORKERS).build();
        let Err(error) = runtime.and_then(|runtime| runtime.block_on(self.accept(Arc::new(explorer))));
        error
    }

    async fn accept(self, explorer: Arc<Explorer>) -> io::Result<Infallible> {
        let (listener, port) = (tokio::net::TcpListener::from_std(self.listener)?, self.port);
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
        loop {
            // Too many open connections, say, is a fault that passes.
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let explorer = explorer.clone();
            let service = hyper::service::service_fn(move |request| {
                let answer = answer(request, port, explorer.clone());
                async { response(answer.await) }
            });
            tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
        }
    }
}

async fn answer(request: Request<Incoming>, port: u16, explorer: Arc<Explorer>) -> Answer {
    let values = |name: &str| {
        Vec::from_iter(request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default()))
    };
    let is_own = |host: &str| {
        let (name, number) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && number == port.to_string()
    };
    // Host stops a site whose name has been pointed at this machine; Origin, one that posts here.
    let is_own_origin = |origin: &&str| origin.strip_prefix("http://").is_some_and(is_own);
    if !matches!(values("host")[..], [host] if is_own(host)) || !values("origin").iter().all(is_own_origin) {
        return Err((403, "the explorer answers only its own page, at its own address"));
    }
    let is_json = values("content-type").iter().any(|kind| kind.starts_with("application/json"));
    match (request.method(), request.uri().path()) {
        (&Method::POST, "/api") if !is_json => Err((415, "a request is JSON")),
        (&Method::POST, "/api") => {
            let text = read_body(request.into_body()).await?;
            let reply = tokio::task::spawn_blocking(move || explorer.reply(&text)).await;
            Ok(("json", reply.map_err(|_| (500, "polytwist met a fault of its own"))?))
        }
        (&Method::GET | &Method::HEAD, path) => {
            let wanted = if path == "/" { Some("index.html") } else { path.strip_prefix('/') };
            let (name, text) =
                Explorer::PAGE.iter().find(|(name, _)| Some(*name) == wanted).ok_or((404, "no such page"))?;
            Ok((name.rsplit('.').next().unwrap_or_default(), (*text).to_owned()))
        }
        _ => Err((405, "no such request")),
    }
}

async fn read_body(body: Incoming) -> Result<String, (u16, &'static str)> {
    let too_large = (413, "a request may have at most 2 MiB");
    if body.size_hint().lower() > MAX_BODY as u64 {
        return Err(too_large);
    }
    let read = tokio::time::timeout(PATIENCE, Limited::new(body, MAX_BODY).collect()).await;
    let bytes = read.map_err(|_| (408, "the request was too slow"))?.map_err(|_| too_large)?.to_bytes();
    String::from_utf8(bytes.into()).map_err(|_| (400, "a request is UTF-8 text"))
}

fn response(answer: Answer) -> hyper::http::Result<Response<String>> {
    let (status, extension, body) = match answer {
        Ok((extension, body)) => (200, extension, body),
        Err((status, reason)) => (status, "txt", reason.to_owned()),
    };
    let kind = match extension {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    Response::builder()
        .status(status)
        .header("Content-Type", kind)
        .header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("Cache-Control", "no-cache")
        .body(body)
}
