package io.npukit.dcmi;

/** A chip's index among the chips that this process can see. It shifts when chips come and go. */
public record LogicId(int value) {
  static final int MAX = 255;

  public LogicId {
    if (value < 0 || value > MAX) {
      throw new IllegalArgumentException("Logic ID must be 0 to " + MAX + ", got " + value);
    }
  }
}
