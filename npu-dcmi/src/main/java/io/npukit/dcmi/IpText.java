package io.npukit.dcmi;

import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes addresses, given as 16 bytes in network order, in their canonical form (RFC 5952). */
final class IpText {
  private static final int GROUPS = 8;

  private IpText() {}

  static String version4(byte[] address) {
    return dotted(address, 0);
  }

  static String version6(byte[] address) {
    int zerosFrom = 0;
    int zeros = 0;
    int run = 0;
    for (int i = 0; i < GROUPS; i++) {
      run = group(address, i) == 0 ? run + 1 : 0;
      if (run > zeros) {
        zeros = run;
        zerosFrom = i + 1 - run;
      }
    }
    if (zerosFrom == 0 && zeros == 5 && group(address, 5) == 0xFFFF) {
      // An IPv4 address in IPv6's form.
      return dotted(address, 12);
    }
    return zeros < 2
        ? groups(address, 0, GROUPS)
        : groups(address, 0, zerosFrom) + "::" + groups(address, zerosFrom + zeros, GROUPS);
  }

  /** Tells whether an IPv6 address is in {@code fe80::/10}. */
  static boolean isLinkLocal(byte[] address) {
    return (group(address, 0) & 0xFFC0) == 0xFE80;
  }

  private static String dotted(byte[] address, int from) {
    StringJoiner text = new StringJoiner(".");
    for (int i = from; i < from + 4; i++) {
      text.add(Integer.toString(Byte.toUnsignedInt(address[i])));
    }
    return text.toString();
  }

  private static String groups(byte[] address, int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> Integer.toHexString(group(address, i)))
        .collect(Collectors.joining(":"));
  }

  private static int group(byte[] address, int index) {
    return (Byte.toUnsignedInt(address[2 * index]) << Byte.SIZE)
        | Byte.toUnsignedInt(address[2 * index + 1]);
  }
}
