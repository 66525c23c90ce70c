//! An array whose type is known only once it has its first value.

use std::ops::Range;

use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArgumentBuffer, PgHasArrayType, PgTypeInfo};
use sqlx::{Encode, Postgres, Type, TypeInfo};

#[derive(Default)]
pub struct Column {
    /// Of a value, and of the array.
    types: Option<(PgTypeInfo, PgTypeInfo)>,
    encoded: PgArgumentBuffer,
    /// Each value's part of `encoded`, or `None` for a null.
    values: Vec<Option<Range<usize>>>,
    fault: Option<String>,
}

impl Column {
    pub(crate) fn push<'a, T: Encode<'a, Postgres> + Type<Postgres> + PgHasArrayType>(&mut self, value: &T) {
        let (start, (first, _)) =
            (self.encoded.len(), self.types.get_or_insert_with(|| (T::type_info(), T::array_type_info())));
        match value.encode_by_ref(&mut self.encoded) {
            _ if *first != T::type_info() => self.refuse("a column's values differ in type"),
            Ok(IsNull::No) => self.values.push(Some(start..self.encoded.len())),
            Ok(IsNull::Yes) => self.values.push(None),
            Err(error) => self.refuse(error),
        }
    }

    /// Fails the statement when it is run.
    pub(crate) fn refuse(&mut self, cause: impl ToString) {
        self.fault = Some(cause.to_string());
    }

    pub(crate) fn type_name(&self) -> &str {
        self.types.as_ref().map_or("", |(_, array)| array.name())
    }
}

/// Only `produces` gives the true types of a column and of its values.
macro_rules! typed_by_value {
    ($type:ty) => {
        impl Type<Postgres> for $type {
            fn type_info() -> PgTypeInfo {
                PgTypeInfo::with_name("unknown")
            }
        }
    };
}
typed_by_value!(Column);
typed_by_value!(Encoded<'_>);

impl Encode<'_, Postgres> for Column {
    fn produces(&self) -> Option<PgTypeInfo> {
        self.types.as_ref().map(|(_, array)| array.clone())
    }

    fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
        let (None, Some((kind, _))) = (&self.fault, &self.types) else {
            return Err(self.fault.as_deref().unwrap_or("a column has no value").into());
        };
        let encoded = |part: &Option<Range<usize>>| Encoded(kind, part.clone().map(|part| &self.encoded[part]));
        self.values.iter().map(encoded).collect::<Vec<_>>().encode_by_ref(buffer)
    }
}

struct Encoded<'a>(&'a PgTypeInfo, Option<&'a [u8]>);

impl Encode<'_, Postgres> for Encoded<'_> {
    fn produces(&self) -> Option<PgTypeInfo> {
        Some(self.0.clone())
    }

    fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
        Encode::<Postgres>::encode_by_ref(&self.1, buffer)
    }
}
