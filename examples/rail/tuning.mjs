// The numbers that decide how the game feels. Feelbench changes them in place, and writes them back here.

export const car = {
  topSpeedMS: 12,
  accelerationMS2: 8,
  brakingMS2: 14,
  turnRadiusM: 5,
  glanceDeg: 30,
  ploughKg: 20,
};

export const recovery = {
  waitSec: 2,
  moveM: 0.5,
  blinkSec: 1,
};
