//! Who may ask: only a page that has the address, and was loaded from it.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Guard> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Guard { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    /// The path that all others start with.
    pub fn root(&self) -> String {
        format!("/{}/", self.token)
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.root())
    }

    /// Another site can have its own name lead here, so the name is checked too.
    fn is_own(&self, scheme: &str, value: &HeaderValue) -> bool {
        let port = if self.port == 80 { String::new() } else { format!(":{}", self.port) };
        ["127.0.0.1", "localhost"].iter().any(|host| *value == format!("{scheme}{host}{port}"))
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let headers = request.headers();
        if !headers.get(header::HOST).is_some_and(|host| self.is_own("", host)) {
            Some("This server answers only as 127.0.0.1 or localhost.")
        } else if headers.get(header::ORIGIN).is_some_and(|origin| !self.is_own("http://", origin))
        {
            Some("This server answers only its own page.")
        } else if !request.uri().path().starts_with(&self.root()) {
            Some("Open the whole address that 'plumbline play' has printed.")
        } else {
            None
        }
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    if let Some(cause) = guard.refusal(&request) {
        return (StatusCode::FORBIDDEN, cause).into_response();
    }
    let headers = [
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}
