package io.npukit.examples.extender;

import io.npukit.allocator.Policy;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.NameCustomization;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The command line. A port of 0 is any free one. */
record Settings(
    int port,
    Optional<InetSocketAddress> probeAddress,
    String schedulerName,
    Policy placement,
    List<DeviceType> types,
    Optional<Path> kubeConfig) {
  static final String USAGE =
      """
      Usage: npu-extender [-FLAG=VALUE]...
        -port=8888              The port on 127.0.0.1 that kube-scheduler calls
        -probeAddress=HOST:PORT Where to serve /healthz and /readyz; without HOST, on every address
        -schedulerName=npukit   Bind only the pods of this scheduler
        -placement=compact      As the device plugins have it: compact or vendor
        -names=FILE             The device plugins' deviceNameCustomization.json
        -kubeConfig=FILE        Otherwise KUBECONFIG, ~/.kube/config or the pod's ServiceAccount
      """;

  private static final Pattern FLAG = Pattern.compile("--?(\\w+)=(.+)");
  private static final int MAX_NAMES_BYTES = 64 << 10;

  /**
   * Reads the flags, and the file of names.
   *
   * @throws IllegalArgumentException with every mistake, one to a line
   */
  static Settings parse(List<String> arguments) {
    int port = 8888;
    Optional<InetSocketAddress> probes = Optional.empty();
    String scheduler = "npukit";
    Policy placement = Policy.compact();
    NameCustomization names = NameCustomization.NONE;
    Optional<Path> kubeConfig = Optional.empty();
    List<String> mistakes = new ArrayList<>();
    for (String argument : arguments) {
      Matcher flag = FLAG.matcher(argument);
      try {
        switch (flag.matches() ? flag.group(1) : "") {
          case "port" -> port = port(flag.group(2));
          case "probeAddress" -> probes = Optional.of(address(flag.group(2)));
          case "schedulerName" -> scheduler = flag.group(2);
          case "placement" -> placement = policy(flag.group(2));
          case "names" -> names = names(Path.of(flag.group(2)));
          case "kubeConfig" -> kubeConfig = Optional.of(Path.of(flag.group(2)));
          default -> mistakes.add(argument + ": write -FLAG=VALUE, with a flag that -help lists.");
        }
      } catch (IllegalArgumentException | FormatException e) {
        mistakes.add(argument + ": " + e.getMessage());
      }
    }
    if (!mistakes.isEmpty()) {
      throw new IllegalArgumentException(String.join("\n", mistakes));
    }
    List<DeviceType> types =
        Stream.of("Ascend910", "Ascend310P", "Ascend310")
            .map(DeviceType::new)
            .map(names::apply)
            .toList();
    return new Settings(port, probes, scheduler, placement, types, kubeConfig);
  }

  private static int port(String text) {
    if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > 65_535) {
      throw new IllegalArgumentException("give a port from 0 to 65535.");
    }
    return Integer.parseInt(text);
  }

  private static InetSocketAddress address(String text) {
    int colon = text.lastIndexOf(':');
    if (colon < 0) {
      throw new IllegalArgumentException("write HOST:PORT or :PORT.");
    }
    int port = port(text.substring(colon + 1));
    return colon == 0
        ? new InetSocketAddress(port)
        : new InetSocketAddress(text.substring(0, colon), port);
  }

  private static Policy policy(String name) {
    return Stream.of(Policy.compact(), Policy.vendor())
        .filter(policy -> policy.toString().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("choose compact or vendor."));
  }

  private static NameCustomization names(Path file) throws FormatException {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      if (!found.isRegularFile() || found.size() > MAX_NAMES_BYTES) {
        throw new IllegalArgumentException("name a regular file of at most 64 KiB.");
      }
      byte[] bytes = Files.readAllBytes(file);
      // As the plugin does, take UTF-16 behind a byte order mark.
      boolean wide = bytes.length > 0 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
      return NameCustomization.parse(
          new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read it (" + e + "). Mount the file.", e);
    }
  }
}
