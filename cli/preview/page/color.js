// Effects are in linear light, and CSS colours in sRGB.

export const linearOf = (hex) =>
  hex.match(/\w\w/g).map((pair) => {
    const encoded = parseInt(pair, 16) / 255;
    return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
  });

export const hexOf = (linear) =>
  `#${linear
    .map((light) => Math.min(Math.max(light, 0), 1))
    .map((light) => (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055))
    .map((encoded) => Math.round(encoded * 255).toString(16).padStart(2, '0'))
    .join('')}`;
