//! The exceptions of `qipan/errors.py`.

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use qipan_games::ActionError;

pyo3::import_exception!(qipan.errors, IllegalAction);
pyo3::import_exception!(qipan.errors, QipanWarning);
pyo3::import_exception!(qipan.errors, RecordError);
pyo3::import_exception!(qipan.errors, ServerError);
pyo3::import_exception!(qipan.errors, SetupError);

pub fn value(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn setup(cause: impl Display) -> PyErr {
    SetupError::new_err(cause.to_string())
}

pub fn record(cause: impl Display) -> PyErr {
    RecordError::new_err(cause.to_string())
}

pub fn action(error: ActionError) -> PyErr {
    let code = match &error {
        ActionError::GameOver => "game-over",
        ActionError::NotToAct => "not-to-act",
        ActionError::Malformed(_) => "malformed",
        ActionError::Illegal(rule) => &rule.code,
    };
    IllegalAction::new_err((error.to_string(), code.to_owned()))
}

pub fn server(error: qipan_client::Error) -> PyErr {
    let text = match &error {
        qipan_client::Error::Connect { source, .. } => {
            let causes = std::iter::successors(Some(source as &dyn std::error::Error), |cause| cause.source());
            causes.last().map_or_else(|| error.to_string(), |root| format!("{error}: {root}"))
        }
        _ => error.to_string(),
    };
    ServerError::new_err((text, format!("{:?}", error.code())))
}

pub fn warn(py: Python<'_>, text: impl Display) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (text.to_string(), py.get_type::<QipanWarning>(), 2)).map(drop)
}
