//! A game as one line of JSON: `qipan.v1.ArchivedGame`, with the proto's field names and plain numbers.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, Kind, MessageDescriptor, ReflectMessage, Value};
use qipan_wire::pb;

/// An error quotes at most this much, since the parser's message may hold any of the line.
const MAX_CAUSE_CHARS: usize = 200;

static POOL: LazyLock<Option<DescriptorPool>> = LazyLock::new(|| DescriptorPool::decode(pb::DESCRIPTORS).ok());

fn descriptor(name: &str) -> io::Result<MessageDescriptor> {
    let found = POOL.as_ref().and_then(|pool| pool.get_message_by_name(name));
    found.ok_or_else(|| io::Error::other(format!("this build has no descriptor of {name}")))
}

/// Ends with a line break.
pub fn write(game: &pb::ArchivedGame, out: &mut dyn Write) -> io::Result<()> {
    write_message("qipan.v1.ArchivedGame", game, out)
}

pub fn write_summary(summary: &pb::GameSummary, out: &mut dyn Write) -> io::Result<()> {
    write_message("qipan.v1.GameSummary", summary, out)
}

pub fn write_exploration(explored: &pb::ExplorePositionResponse, out: &mut dyn Write) -> io::Result<()> {
    write_message("qipan.v1.ExplorePositionResponse", explored, out)
}

fn write_message(name: &str, message: &impl Message, out: &mut dyn Write) -> io::Result<()> {
    let message = DynamicMessage::decode(descriptor(name)?, message.encode_to_vec().as_slice())?;
    let mut line = Vec::new();
    write_fields(&message, &mut line)?;
    line.push(b'\n');
    out.write_all(&line)
}

/// Defaults are written too, so that seat 0 is there to be read. Unlike the library's writer, this one sorts maps, so
/// that a game always gives the same bytes.
fn write_fields(message: &DynamicMessage, out: &mut Vec<u8>) -> io::Result<()> {
    let descriptor = message.descriptor();
    let fields = descriptor.fields().filter(|field| !field.supports_presence() || message.has_field(field));
    write_list(*b"{}", fields, out, |field, out| {
        write!(out, "\"{}\":", field.name())?;
        write_value(&message.get_field(&field), &field.kind(), out)
    })
}

fn write_value(value: &Value, kind: &Kind, out: &mut Vec<u8>) -> io::Result<()> {
    match value {
        Value::Bool(is_so) => write!(out, "{is_so}"),
        Value::I32(number) => write!(out, "{number}"),
        Value::I64(number) => write!(out, "{number}"),
        Value::U32(number) => write!(out, "{number}"),
        Value::U64(number) => write!(out, "{number}"),
        Value::F32(number) => Ok(serde_json::to_writer(out, number)?),
        Value::F64(number) => Ok(serde_json::to_writer(out, number)?),
        Value::String(text) => Ok(serde_json::to_writer(out, text)?),
        Value::Bytes(bytes) => write!(out, "\"{}\"", STANDARD.encode(bytes)),
        Value::EnumNumber(number) => match kind.as_enum().and_then(|values| values.get_value(*number)) {
            Some(known) => write!(out, "\"{}\"", known.name()),
            None => write!(out, "{number}"),
        },
        Value::Message(message) => write_fields(message, out),
        Value::List(items) => write_list(*b"[]", items.iter(), out, |item, out| write_value(item, kind, out)),
        Value::Map(map) => {
            let sorted: BTreeMap<_, _> = map.iter().map(|(key, value)| (key.as_str().unwrap_or(""), value)).collect();
            write_list(*b"{}", sorted.into_iter(), out, |(key, value), out| {
                serde_json::to_writer(&mut *out, key)?;
                out.push(b':');
                write_value(value, kind, out)
            })
        }
    }
}

fn write_list<T>(
    [open, close]: [u8; 2],
    items: impl Iterator<Item = T>,
    out: &mut Vec<u8>,
    write_item: impl Fn(T, &mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    out.push(open);
    for (index, item) in items.enumerate() {
        out.extend((index > 0).then_some(b','));
        write_item(item, out)?;
    }
    out.push(close);
    Ok(())
}

/// Checks only the shape. A field that this release does not know is refused, since dropping it could mislead.
pub fn parse(text: &str) -> Result<pb::ArchivedGame, String> {
    let is_shown = |c: &char| !c.is_control();
    let shorten =
        |error: io::Error| error.to_string().chars().filter(is_shown).take(MAX_CAUSE_CHARS).collect::<String>();
    parse_message("qipan.v1.ArchivedGame", text)
        .map_err(|error| format!("this is not an exported game: {}", shorten(error).replace(" line 1 ", " ")))
}

pub fn parse_filter(text: &str) -> io::Result<pb::GameFilter> {
    parse_message("qipan.v1.GameFilter", text)
}

fn parse_message<M: Message + Default>(name: &str, text: &str) -> io::Result<M> {
    let mut json = serde_json::Deserializer::from_str(text);
    let message = DynamicMessage::deserialize(descriptor(name)?, &mut json)?;
    json.end()?;
    Ok(message.transcode_to()?)
}
