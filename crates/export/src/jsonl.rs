//! A game as one line of JSON: `qipan.v1.ArchivedGame`, with the proto's field names and plain numbers.

use std::io::{self, Write};
use std::sync::LazyLock;

use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, SerializeOptions};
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

fn write_message(name: &str, message: &impl Message, out: &mut dyn Write) -> io::Result<()> {
    let message = DynamicMessage::decode(descriptor(name)?, message.encode_to_vec().as_slice())?;
    // Defaults are written too, so that seat 0 is there to be read.
    let options =
        SerializeOptions::new().use_proto_field_name(true).stringify_64_bit_integers(false).skip_default_fields(false);
    let mut line = Vec::new();
    message.serialize_with_options(&mut serde_json::Serializer::new(&mut line), &options)?;
    line.push(b'\n');
    out.write_all(&line)
}

/// Checks only the shape. A field that this release does not know is refused, since dropping it could mislead.
pub fn parse(text: &str) -> Result<pb::ArchivedGame, String> {
    let parse = || -> io::Result<_> {
        let mut json = serde_json::Deserializer::from_str(text);
        let message = DynamicMessage::deserialize(descriptor("qipan.v1.ArchivedGame")?, &mut json)?;
        json.end()?;
        Ok(message.transcode_to()?)
    };
    let is_shown = |c: &char| !c.is_control();
    let shorten =
        |error: io::Error| error.to_string().chars().filter(is_shown).take(MAX_CAUSE_CHARS).collect::<String>();
    parse().map_err(|error| format!("this is not an exported game: {}", shorten(error).replace(" line 1 ", " ")))
}
