package io.npukit.dcmi;

/**
 * The {@code NPU ID} of {@code npu-smi}. Card IDs are sparse and may differ between a host and its
 * pods, so never store one.
 */
public record CardId(int value) {
  public CardId {
    if (value < 0) {
      throw new IllegalArgumentException("Card ID must be 0 or more, got " + value);
    }
  }
}
