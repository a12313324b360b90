package io.npukit.bridge.kubelet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Token;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of one resource and its devices. The kubelet stores them across reboots and changes of
 * plugin, so they must never differ from the vendor's.
 *
 * @param type such as {@code Ascend910} or {@code Ascend310P-2c}; renaming leaves it alone
 */
record DeviceNames(Form form, String type, String resource, String prefix) {
  static final int MOST_REPLICAS = 100;

  private static final int HIGHEST_PHYSICAL_ID = 255;
  private static final Pattern NUMBERS =
      Pattern.compile("(0|[1-9][0-9]{0,4})(?:-(0|[1-9][0-9]{0,4}))?");

  /** What follows the prefix. */
  enum Form {
    /** {@code <chip>}, or {@code <chip>-<replica>}. */
    CHIPS,
    /** {@code <vNPU>-<chip>}. */
    VNPUS,
    /** {@code <core>}. */
    CORES
  }

  static DeviceNames standard(Form form, String type) {
    return new DeviceNames(form, type, "huawei.com/" + type, type + "-");
  }

  DeviceNames as(PublicNames names) {
    return new DeviceNames(form, type, names.resource(), names.prefix());
  }

  String socket() {
    return type + ".sock";
  }

  String deviceId(Token token) {
    return prefix
        + switch (token.kind()) {
          case CHIP, CORE -> Integer.toString(token.number());
          case REPLICA -> token.number() + "-" + token.part();
          case VNPU -> token.part() + "-" + token.number();
        };
  }

  /** Accepts only what {@link #deviceId} writes, so that no device goes by two names. */
  Optional<Token> parse(String deviceId) {
    if (!deviceId.startsWith(prefix)) {
      return Optional.empty();
    }
    Matcher numbers = NUMBERS.matcher(deviceId.substring(prefix.length()));
    if (!numbers.matches()) {
      return Optional.empty();
    }
    int first = Integer.parseInt(numbers.group(1));
    if (numbers.group(2) == null) {
      return switch (form) {
        case CHIPS -> chip(first).map(Token::new);
        case CORES -> Optional.of(Token.core(first));
        case VNPUS -> Optional.empty();
      };
    }
    int second = Integer.parseInt(numbers.group(2));
    return switch (form) {
      case CHIPS ->
          chip(first).filter(it -> second < MOST_REPLICAS).map(it -> Token.replica(it, second));
      case VNPUS -> chip(second).map(it -> new Token(Token.Kind.VNPU, it.value(), first));
      case CORES -> Optional.empty();
    };
  }

  /** Returns the tokens among these IDs, and skips the others. */
  Set<Token> tokens(Collection<String> deviceIds) {
    Set<Token> tokens = new HashSet<>();
    deviceIds.forEach(id -> parse(id).ifPresent(tokens::add));
    return tokens;
  }

  static Optional<PhysicalId> chip(int number) {
    return number > HIGHEST_PHYSICAL_ID ? Optional.empty() : Optional.of(new PhysicalId(number));
  }
}
