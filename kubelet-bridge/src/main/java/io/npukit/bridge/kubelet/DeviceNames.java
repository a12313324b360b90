package io.npukit.bridge.kubelet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Token;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The vendor's names for a device type such as {@code Ascend910}. The kubelet stores them across
 * reboots and changes of plugin, so they must never differ from the vendor's.
 */
record DeviceNames(String type) {
  private static final int HIGHEST_PHYSICAL_ID = 255;

  String resource() {
    return "huawei.com/" + type;
  }

  String socket() {
    return type + ".sock";
  }

  String deviceId(PhysicalId chip) {
    return type + "-" + chip.value();
  }

  /** Accepts only what {@link #deviceId} writes, so that no chip goes by two names. */
  Optional<PhysicalId> parse(String deviceId) {
    try {
      int number = Integer.parseInt(deviceId.substring(deviceId.lastIndexOf('-') + 1));
      return number > HIGHEST_PHYSICAL_ID
          ? Optional.empty()
          : Optional.of(new PhysicalId(number)).filter(chip -> deviceId(chip).equals(deviceId));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** Returns the tokens among these IDs, and skips the others. */
  Set<Token> tokens(Collection<String> deviceIds) {
    Set<Token> tokens = new HashSet<>();
    deviceIds.forEach(id -> parse(id).map(Token::new).ifPresent(tokens::add));
    return tokens;
  }
}
