//! The explorer over HTTP, for this machine alone.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};

use tiny_http::{Header, Method, Request, Response};

use super::Explorer;

/// More than there can be jobs, so that a job can always be cancelled.
const WORKERS: usize = 8;
const MAX_BODY: usize = 2 << 20;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const PAGE: &[(&str, &str)] = files!(
    "index.html" "style.css" "icon.svg" "actions.js" "address.js" "api.js" "cuts.js" "details.js" "dom.js"
    "flat-view.js" "geometry.js" "jobs.js" "main.js" "painting.js" "player.js" "pointer.js" "solid-view.js"
    "stage.js" "view.js"
);

pub struct Server {
    http: tiny_http::Server,
    port: u16,
}

/// The extension that says what a body is, and the body; or a status and its reason.
type Answer = Result<(&'static str, String), (u16, &'static str)>;

impl Server {
    /// Listens on loopback. Port 0 is any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = listener.local_addr()?.port();
        Ok(Self { http: tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?, port })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the listener fails.
    pub fn run(&self, explorer: &Explorer) -> io::Error {
        let serve = || loop {
            match self.http.recv() {
                Ok(mut request) => {
                    let answer = catch_unwind(AssertUnwindSafe(|| self.answer(&mut request, explorer)));
                    // A page that has gone needs no answer.
                    let _ = send(request, answer.unwrap_or(Err((500, "polytwist met a fault of its own"))));
                }
                Err(error) => {
                    self.http.unblock();
                    return error;
                }
            }
        };
        std::thread::scope(|scope| {
            (1..WORKERS).for_each(|_| _ = scope.spawn(serve));
            serve()
        })
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port == self.port.to_string()
    }

    fn answer(&self, request: &mut Request, explorer: &Explorer) -> Answer {
        let values = |name: &'static str| -> Vec<&str> {
            let headers = request.headers().iter().filter(|header| header.field.equiv(name));
            headers.map(|header| header.value.as_str()).collect()
        };
        // Host stops a site whose name has been pointed at this machine; Origin, one that posts here.
        let is_own_origin =
            |origin: &&str| origin.strip_prefix("http://").is_some_and(|host| self.is_own(host));
        if !matches!(values("Host")[..], [host] if self.is_own(host))
            || !values("Origin").iter().all(is_own_origin)
        {
            return Err((403, "the explorer answers only its own page, at its own address"));
        }
        let path = request.url().split('?').next().unwrap_or_default();
        match (request.method(), path) {
            (Method::Post, "/api") => {
                if !values("Content-Type").iter().any(|kind| kind.starts_with("application/json")) {
                    return Err((415, "a request is JSON"));
                }
                let too_large = Err((413, "a request may have at most 2 MiB"));
                if request.body_length().is_some_and(|length| length > MAX_BODY) {
                    return too_large;
                }
                let mut body = String::new();
                match request.as_reader().take(MAX_BODY as u64 + 1).read_to_string(&mut body) {
                    Ok(length) if length > MAX_BODY => too_large,
                    Ok(_) => Ok(("json", explorer.reply(&body))),
                    Err(_) => Err((400, "a request is UTF-8 text")),
                }
            }
            (Method::Get | Method::Head, _) => {
                let wanted = if path == "/" { Some("index.html") } else { path.strip_prefix('/') };
                let (name, text) =
                    PAGE.iter().find(|(name, _)| Some(*name) == wanted).ok_or((404, "no such page"))?;
                Ok((name.rsplit('.').next().unwrap_or_default(), (*text).to_owned()))
            }
            _ => Err((405, "no such request")),
        }
    }
}

fn send(request: Request, answer: Answer) -> io::Result<()> {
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
    let headers = [
        ("Content-Type", kind),
        ("Content-Security-Policy", POLICY),
        ("X-Content-Type-Options", "nosniff"),
        ("Cross-Origin-Resource-Policy", "same-origin"),
        ("Cache-Control", "no-cache"),
    ];
    let mut response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    headers
        .into_iter()
        .flat_map(|(name, value)| Header::from_bytes(name, value))
        .for_each(|header| response.add_header(header));
    if status != 200 {
        // This way the refusal goes out before the unread body is drained.
        return request.respond(response);
    }
    // In one write: a second would wait some 40 ms for the first to be acknowledged.
    let mut bytes = Vec::new();
    response.raw_print(
        &mut bytes,
        request.http_version().clone(),
        &[],
        *request.method() == Method::Head,
        None,
    )?;
    let mut writer = request.into_writer();
    writer.write_all(&bytes).and_then(|()| writer.flush())
}
