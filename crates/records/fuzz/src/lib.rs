//! What every target does.

use qipan_records::{Format, Hints, Source, Writer};

/// Reads the bytes and writes each game in every format. The text format must hold whatever was read.
pub fn convert(format: Option<&str>, bytes: &[u8]) {
    let format = format.map(|name| Format::find(name).expect("a target names a format"));
    let Ok(source) = Source::new(bytes, Hints { format, ..Hints::default() }) else { return };
    for record in source.games().flatten() {
        for format in Format::all().iter().filter(|format| format.writes(record.header().game)) {
            let written = Writer::new(format).and_then(|mut writer| writer.write(&record));
            assert!(written.is_ok() || format.name != "text", "{:?}", written.err());
        }
    }
}
