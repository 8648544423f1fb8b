//! `plumbline play`: a board in the browser, served by the engine itself.
//!
//! The server listens on loopback alone, and answers only under a random token. It reads and
//! writes no file, and fetches nothing. The page keeps the game, and sends it with each question.

mod coach;
mod games;
mod guard;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::engine::Limits;
use crate::review::page;
pub use coach::Coach;
use guard::Guard;

/// The most bytes in a request, and so in a pasted text or a dropped file.
const MOST_BYTES: usize = 1 << 20;

const SCRIPTS: [&str; 4] = [
    include_str!("page/server.js"),
    include_str!("page/table.js"),
    include_str!("page/coach.js"),
    include_str!("page/main.js"),
];

/// Where the answers to one request go, a line of JSON each.
#[derive(Clone)]
struct Answers(mpsc::UnboundedSender<io::Result<String>>);

impl Answers {
    fn send(&self, answer: Value) {
        // Nobody is left to tell if the page has gone.
        let _ = self.0.send(Ok(format!("{answer}\n")));
    }

    /// Ends a search once the page has gone, or has asked something else.
    fn while_heard(&self) -> Limits {
        let sender = AssertUnwindSafe(self.0.clone());
        Limits::until_told(move || sender.is_closed())
    }
}

async fn board() -> Html<String> {
    let style = [page::STYLE, include_str!("page/layout.css")].concat();
    let scripts = [&page::BOARD_SCRIPTS[..], &SCRIPTS].concat().join("\n");
    Html(page::assemble(include_str!("page/page.html"), &style).replace("/* script */", &scripts))
}

async fn report(State(coach): State<Arc<Coach>>, Path(number): Path<usize>) -> Response {
    match coach.report(number) {
        Some(page) => Html(page).into_response(),
        None => (StatusCode::NOT_FOUND, "This review is gone. Ask for it again.").into_response(),
    }
}

async fn question(
    State(coach): State<Arc<Coach>>,
    Path(topic): Path<String>,
    body: Bytes,
) -> Response {
    let (sender, mut lines) = mpsc::unbounded_channel();
    tokio::task::spawn_blocking(move || {
        let answers = Answers(sender);
        if let Err(cause) = coach.answer(&topic, &body, &answers) {
            answers.send(json!({ "error": cause.to_string() }));
        }
    });
    let body =
        Body::from_stream(futures_util::stream::poll_fn(move |context| lines.poll_recv(context)));
    ([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response()
}

pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

impl Server {
    /// Port 0 stands for any free one.
    pub fn bind(port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Server { guard: Guard::new(listener.local_addr()?.port())?, listener })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Serves until the process ends.
    pub fn run(self, coach: Coach) -> io::Result<()> {
        let root = self.guard.root();
        let router = Router::new()
            .route(&root, get(board))
            .route(&format!("{root}review/{{number}}"), get(report))
            .route(&format!("{root}ask/{{topic}}"), post(question))
            .layer(DefaultBodyLimit::max(MOST_BYTES))
            .layer(axum::middleware::from_fn_with_state(Arc::new(self.guard), guard::check))
            .with_state(Arc::new(coach));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await
        })
    }
}
