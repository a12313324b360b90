package io.npukit.operator.precompiled;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.npukit.command.flags.UserText;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport.Machine;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What a precompiled archive holds, and which nodes it is for.
 *
 * @param arch {@code amd64} or {@code arm64}
 * @param kernel as {@code uname -r} gives it
 * @param bytes the size of all the tree's files together
 */
public record Manifest(
    int format, String version, String chip, String arch, String kernel, String os, long bytes) {
  static final int FORMAT = 1;
  static final String NAME = "manifest.json";
  static final int LONGEST = 4096;
  static final long MOST_BYTES = 8L << 30;

  private static final List<String> KNOWN_CHIPS = List.of("310", "310p", "910", "910b");

  static Manifest parse(byte[] json) throws IOException {
    try {
      JsonObject object = JsonParser.parseString(new String(json, UTF_8)).getAsJsonObject();
      if (!KubeJson.text(object, "format").equals(Integer.toString(FORMAT))) {
        throw new IOException(
            "The package has the format %s, and this release reads %d. Pack it again with this release."
                .formatted(UserText.show(KubeJson.text(object, "format")), FORMAT));
      }
      return Codec.read(object, Manifest.class).checked();
    } catch (JsonParseException | IllegalStateException | IllegalArgumentException e) {
      throw new IOException("The package's " + NAME + " is damaged. Pack the driver again.", e);
    }
  }

  Manifest checked() throws IOException {
    for (String word : List.of(version, chip, arch, kernel, os)) {
      if (!word.matches("[A-Za-z0-9][A-Za-z0-9_.+~-]{0,99}")) {
        throw new IOException(
            UserText.show(word)
                + " is no version, chip, architecture, kernel or system. Use letters, digits and _.+~- alone.");
      }
    }
    if (bytes <= 0 || bytes > MOST_BYTES) {
      throw new IOException(
          "A driver's tree may have 8 GiB at most, and this has " + bytes + " bytes.");
    }
    return this;
  }

  byte[] toBytes() {
    return (Codec.write(this) + "\n").getBytes(UTF_8);
  }

  /** Returns the tag under which the operator looks for this package's image. */
  public String tag() {
    return String.join("-", version, chip, kernel, os).replaceAll("[^A-Za-z0-9_.-]", "_");
  }

  /** The system's name only picks the image: the kernel decides whether modules load. */
  Optional<Blocker> misfit(Driver wanted, Machine machine) {
    if (!version.equalsIgnoreCase(wanted.version())) {
      return wrong("WrongVersion", "driver " + version, "the pool asks for " + wanted.version());
    } else if (!arch.equals(machine.arch())) {
      return wrong("WrongArchitecture", arch, "the node is " + machine.arch());
    } else if (!kernel.equals(machine.kernel())) {
      return wrong("WrongKernel", "kernel " + kernel, "the node runs " + machine.kernel());
    } else if (KNOWN_CHIPS.containsAll(List.of(chip, machine.chip()))
        && !chip.equals(machine.chip())) {
      return wrong("WrongChip", "chip " + chip, "the node has " + machine.chip());
    }
    return Optional.empty();
  }

  private static Optional<Blocker> wrong(String reason, String packed, String needed) {
    return Optional.of(
        new Blocker(
            reason,
            "The package is for %s, but %s. Give the pool a package that fits."
                .formatted(packed, needed)));
  }
}
