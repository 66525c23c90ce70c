#![no_main]

// The module alone, since the crate around it would bring an async runtime.
#[allow(dead_code)]
#[path = "../../../engines/src/reply.rs"]
mod reply;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let line = String::from_utf8_lossy(bytes);
    std::hint::black_box((reply::parse_uci(&line), reply::gtp_status(&line)));
    assert!(reply::gtp_lead(&line).is_none_or(f64::is_finite));
    if let Some(shifted) = reply::shift_ranks(&line, 1) {
        assert_eq!(reply::shift_ranks(&shifted, -1), reply::shift_ranks(&line, 0));
    }
});
