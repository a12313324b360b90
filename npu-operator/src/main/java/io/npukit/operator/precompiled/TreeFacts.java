package io.npukit.operator.precompiled;

import io.npukit.command.flags.UserText;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what a driver's tree says of itself. None of its scripts is run. */
final class TreeFacts {
  private static final String RENAMES = "/script/specific_func.inc";

  private TreeFacts() {}

  static String version(Path tree) throws IOException {
    Matcher line =
        Pattern.compile("(?im)^\\s*Version\\s*=\\s*(\\S+)\\s*$")
            .matcher(new HostTree(tree).text("/version.info").orElse(""));
    if (!line.find()) {
      throw new IOException(
          "The driver has no version.info with a Version. Take the folder `driver` of the unpacked package.");
    }
    return line.group(1);
  }

  static void requireDriver(Path tree, String version) throws IOException {
    String found = version(tree);
    if (!found.equalsIgnoreCase(version)) {
      throw new IOException(
          "The driver's version.info says %s, not %s."
              .formatted(UserText.show(found), UserText.show(version)));
    }
    if (Stream.of("lib64", "lib64/driver", "lib64/common")
        .noneMatch(folder -> Files.isRegularFile(tree.resolve(folder).resolve("libdcmi.so")))) {
      throw new IOException(
          "The driver has no libdcmi.so under lib64. Take the whole of the unpacked package.");
    }
  }

  /**
   * Returns the names under which the modules look for the boot images, by their names in the
   * package.
   */
  static Map<String, String> bootImages(Path tree) throws IOException {
    String script = new HostTree(tree).text(RENAMES).orElse("").replaceAll("(?m)(^|\\s)#.*$", "");
    List<String> from = array(script, "src_names");
    List<String> to = array(script, "dst_names");
    if (from.size() != to.size() || (from.isEmpty() && Files.isDirectory(tree.resolve("device")))) {
      throw new IOException(
          "The driver's "
              + RENAMES.substring(1)
              + " must have src_names and dst_names of one length.");
    }
    Map<String, String> renames = new LinkedHashMap<>();
    for (int i = 0; i < from.size(); i++) {
      renames.put(from.get(i), to.get(i));
    }
    return renames;
  }

  private static List<String> array(String script, String name) throws IOException {
    List<MatchResult> found =
        Pattern.compile("\\b" + name + "=\\(([^)]*)\\)").matcher(script).results().toList();
    List<String> words =
        found.stream()
            .flatMap(
                match -> Stream.of(match.group(1).replaceAll("[\"'\\\\]", " ").split("\\s+", -1)))
            .filter(word -> !word.isEmpty())
            .toList();
    if (found.size() > 1 || !words.stream().allMatch(word -> word.matches("\\w[\\w.+-]*"))) {
      throw new IOException(
          "The driver's %s computes %s. Replace it there with one list of plain file names."
              .formatted(RENAMES.substring(1), name));
    }
    return words;
  }
}
