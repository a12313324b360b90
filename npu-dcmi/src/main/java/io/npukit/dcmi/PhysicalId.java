package io.npukit.dcmi;

/** The number in {@code /dev/davinciN}: the one ID of a chip that is safe to store. */
public record PhysicalId(int value) implements Comparable<PhysicalId> {
  static final int MAX = 255;

  public PhysicalId {
    if (value < 0 || value > MAX) {
      throw new IllegalArgumentException("Physical ID must be 0 to " + MAX + ", got " + value);
    }
  }

  @Override
  public int compareTo(PhysicalId other) {
    return Integer.compare(value, other.value);
  }
}
