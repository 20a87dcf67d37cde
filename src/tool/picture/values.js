// Turns the bytes of memory into numbers, and numbers into text that fits a square.

const POISON = 0x7FF8DEAD; // The simulator fills new memory with this.
const BLANK = 0x7FCB1A4C; // And graders fill the arrays that are to get results with this.
const WIDEST_VALUE = 6;

function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

function bytesInType(type) {
  return Number(type.match(/\d+/)[0]) / 8;
}

function widenHalf(bits) {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = bits >> 10 & 0x1F;
  const fraction = (bits & 0x3FF) / 1024;
  if (exponent === 0x1F) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

function widenBfloat(bits) {
  return new Float32Array(Uint32Array.of(bits << 16).buffer)[0];
}

// The fewest digits that tell a number from every other of its type.
function floatText(value, round = Math.fround) {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  let digits = 1;
  while (round(Number(value.toPrecision(digits))) !== value) digits += 1;
  return String(Number(value.toPrecision(digits)));
}

// `type` is as PTX names it. Null for a value that nothing has written.
function valueText(bytes, offset, type) {
  const view = new DataView(bytes.buffer, bytes.byteOffset + offset, bytesInType(type));
  if (view.byteLength >= 4 && [POISON, BLANK].includes(view.getUint32(0, true))) return null;
  switch (type) {
    case "f64": return floatText(view.getFloat64(0, true), Number);
    case "f32": return floatText(view.getFloat32(0, true));
    case "f16": return floatText(widenHalf(view.getUint16(0, true)));
    case "bf16": return floatText(widenBfloat(view.getUint16(0, true)));
    default: {
      const bits = 8 * view.byteLength;
      const kind = `${bits === 64 ? "Big" : ""}${type.startsWith("s") ? "Int" : "Uint"}${bits}`;
      return String(view[`get${kind}`](0, true));
    }
  }
}

// Rounds a long fraction. Integers stay whole, since they are often indices.
function shortValue(text) {
  if (text.length <= WIDEST_VALUE || !/^-?[\d.]+(e[-+]\d+)?$/.test(text) || /^-?\d+$/.test(text)) {
    return text;
  }
  const value = Number(text);
  const candidates = [5, 4, 3, 2, 1].flatMap((digits) =>
    [String(Number(value.toPrecision(digits))), value.toExponential(digits - 1).replace("+", "")]);
  return candidates.find(({length}) => length <= WIDEST_VALUE) ?? candidates.pop();
}
