//! Why a request got no answer, in the form that the page shows.

use std::fmt::Display;

use serde::Serialize;

use crate::error::Error;

#[derive(Debug, Serialize)]
pub(crate) struct ApiError {
    message: String,
    /// The box that holds the fault, where a request has several.
    field: Option<&'static str>,
    /// The text before the fault, the fault, and the text after it.
    place: Option<Box<[String; 3]>>,
    /// The number of bytes before the fault.
    offset: Option<usize>,
}

impl ApiError {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), field: None, place: None, offset: None }
    }

    pub(crate) fn in_field<E: Into<Self>>(field: &'static str) -> impl Fn(E) -> Self {
        move |error| Self { field: Some(field), ..error.into() }
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        let parts = error.place().map(|place| {
            let (text, span) = (&place.excerpt, place.span.clone());
            Box::new([&text[..span.start], &text[span.clone()], &text[span.end..]].map(String::from))
        });
        let offset = error.place().map(|place| place.offset + place.span.start);
        Self { place: parts, offset, ..Self::new(error) }
    }
}
