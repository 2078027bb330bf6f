//! What downloads of weights and of photos share: the client, and when to try again.

use std::time::{Duration, SystemTime};

use ureq::config::ConfigBuilder;
use ureq::http::{HeaderMap, Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// The longest that a server may ask us to wait. The hub counts requests in windows of five minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// The wait after a first failure, unless the server names one.
const FIRST_WAIT: Duration = Duration::from_millis(500);

/// A client that trusts the system's certificates, and goes through the proxy that the environment names. It passes
/// no `Authorization` header on to a redirect.
pub fn client() -> ConfigBuilder<AgentScope> {
    ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .redirect_auth_headers(ureq::config::RedirectAuthHeaders::Never)
        .http_status_as_error(false)
}

/// Why a request brought nothing.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the server answered {status}{}", asked(*wait))]
    Refused { status: StatusCode, wait: Option<Duration> },
    #[error(transparent)]
    Broken(#[from] ureq::Error),
}

impl From<std::io::Error> for Failure {
    fn from(cause: std::io::Error) -> Self {
        Self::Broken(cause.into())
    }
}

impl Failure {
    /// How long to wait after so many failures in a row, or `None` if another try cannot help.
    pub fn wait(&self, failures: u32) -> Option<Duration> {
        let backoff = FIRST_WAIT * failures.pow(2);
        match self {
            Self::Refused { status, wait } if *status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() => {
                Some(wait.unwrap_or(backoff)).filter(|&wait| wait <= LONGEST_WAIT)
            }
            Self::Broken(ureq::Error::Timeout(_) | ureq::Error::Io(_) | ureq::Error::HostNotFound) => Some(backoff),
            _ => None,
        }
    }
}

/// The response, unless its status is a failure.
pub fn accepted<B>(response: Response<B>) -> Result<Response<B>, Failure> {
    match response.status() {
        status if status.is_success() => Ok(response),
        status => Err(Failure::Refused { status, wait: requested_wait(status, response.headers()) }),
    }
}

fn requested_wait(status: StatusCode, headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| text.trim().parse().ok().map(Duration::from_secs);
    let until =
        |date| Some(httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    let retry_after = header("retry-after").and_then(|value| seconds(value).or_else(|| until(value)));
    // `"resolvers";r=0;t=120`, or in the standard's earlier drafts `remaining=0, reset=120`.
    let reset = |field: &str| seconds(["t=", "reset="].iter().find_map(|name| field.trim().strip_prefix(name))?);
    let rate_limit = header("ratelimit").and_then(|value| value.split([';', ',']).filter_map(reset).max());
    // These come with every response, and are no reason to wait until the limit is reached.
    let rate_limit = rate_limit.or_else(|| seconds(header("ratelimit-reset")?));
    retry_after.or(rate_limit.filter(|_| status == StatusCode::TOO_MANY_REQUESTS))
}

fn asked(wait: Option<Duration>) -> String {
    wait.map(|wait| format!(", and asks to wait {} s", wait.as_secs())).unwrap_or_default()
}
