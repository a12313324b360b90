package io.npukit.kubelet;

import java.util.regex.Pattern;

/** The naming rules of the Container Device Interface. Each throws IllegalArgumentException. */
final class CdiNames {
  private static final Pattern KIND =
      Pattern.compile("[A-Za-z]([-\\w.]{0,251}[A-Za-z0-9])?/[A-Za-z]([-\\w.]{0,61}[A-Za-z0-9])?");
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([-\\w.]*[A-Za-z0-9])?");

  private CdiNames() {}

  static void checkKind(String kind) {
    if (!KIND.matcher(kind).matches()) {
      throw new IllegalArgumentException(
          Text.quote(kind)
              + " is not a CDI kind. Write it like example.com/widget: each part starts with a"
              + " letter and ends with a letter or digit, and the second has up to 63 characters.");
    }
  }

  static void checkName(String what, String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "%s is not a CDI %s name. Use letters and digits, with - _ or . only inside."
              .formatted(Text.quote(name), what));
    }
  }

  static void checkQualifiedName(String name) {
    int equals = name.indexOf('=');
    if (equals < 0) {
      throw new IllegalArgumentException(
          Text.quote(name) + " is not a qualified CDI name. Write it like example.com/widget=0.");
    }
    checkKind(name.substring(0, equals));
    checkName("device", name.substring(equals + 1));
  }
}
