// The knock of a piece, made on the spot.

import { recall } from "../storage.js";

/** @type {AudioContext | undefined} */
let audio;

export const soundIsOn = () => recall("sound") !== "off";

export function knock() {
  // A browser keeps a page silent until its reader has touched it.
  if (!soundIsOn() || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  const now = audio.currentTime;
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: 720 });
  const volume = new GainNode(audio, { gain: 0 });
  tone.frequency.setValueAtTime(720, now).exponentialRampToValueAtTime(160, now + 0.06);
  volume.gain.setValueAtTime(0.25, now).exponentialRampToValueAtTime(0.001, now + 0.09);
  tone.connect(volume).connect(audio.destination);
  tone.start(now);
  tone.stop(now + 0.1);
}
