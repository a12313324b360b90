package io.npukit.operator.precompiled;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagHelp;
import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.GoFlagParser;
import io.npukit.command.flags.Version;
import io.npukit.operator.api.Names;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code npu-operator pack-driver} command. */
public final class PackMain {
  private static final String PROGRAM = "npu-operator pack-driver";
  private static final String ARCHIVE = "driver.tar.gz";

  private static final Flag TREE =
      Flag.string("tree", "DIR", "", "The folder `driver` of the repacked and unpacked package");
  private static final Flag CHIP =
      Flag.string("chip", "WORD", "", "The chip as in the package's name, such as 910b");
  private static final Flag OS =
      Flag.string("os", "WORD", "", "The nodes' status.host.machine.os, such as openeuler24.03");
  private static final Flag OUTPUT =
      Flag.string("output", "DIR", "", "Where the archive and its Containerfile go");
  private static final Flag KERNEL =
      Flag.string(
          "kernel",
          "RELEASE",
          "",
          "The nodes' `uname -r`, if the modules name another that is compatible");
  private static final Flag SKIP =
      Flag.string("skipModules", "NAMES", "", "Modules to leave out, separated by commas");
  private static final Flag BASE =
      Flag.string(
          "base", "IMAGE", "npukit:" + Version.number(), "The image to build on; it must have cp");
  private static final Flag REPOSITORY =
      Flag.string("repository", "NAME", "ascend-driver", "The image's name, without a tag");
  private static final Flag VERSION = Flag.bool("version", false, "Print the version and exit");
  private static final List<Flag> FLAGS =
      List.of(TREE, CHIP, OS, OUTPUT, KERNEL, SKIP, BASE, REPOSITORY, VERSION);

  private PackMain() {}

  /** Exits with 1 if the tree cannot be packed, and with 2 for bad flags. */
  public static void main(String[] args) {
    System.exit(run(List.of(args), System.out, System.err));
  }

  static int run(List<String> args, PrintStream out, PrintStream err) {
    GoFlagParser.Parsed parsed = GoFlagParser.parse(FLAGS, args);
    FlagValues values = new FlagValues(parsed);
    if (parsed.help()) {
      StringBuilder help =
          new StringBuilder("Usage: " + PROGRAM + " -tree=DIR -chip=WORD -os=WORD -output=DIR\n\n");
      FlagHelp.describe(help, FLAGS);
      out.print(help);
      return 0;
    }
    if (parsed.problems().isEmpty() && values.bool(VERSION)) {
      out.println("npu-operator version: " + Version.text());
      return 0;
    }
    Stream.of(TREE, CHIP, OS, OUTPUT)
        .filter(flag -> !values.isGiven(flag))
        .forEach(flag -> values.reject(flag, "is missing. " + flag.usage() + "."));
    Stream.of(BASE, REPOSITORY)
        .filter(flag -> !values.text(flag).matches("[A-Za-z0-9][\\w.:/@-]*"))
        .forEach(flag -> values.reject(flag, "is no image's name."));
    Optional<Path> tree = values.givenPath(TREE).map(path -> path.toAbsolutePath().normalize());
    Optional<Path> output = values.givenPath(OUTPUT).map(path -> path.toAbsolutePath().normalize());
    if (tree.isPresent() && output.isPresent() && output.get().startsWith(tree.get())) {
      values.reject(OUTPUT, "lies in the tree. Name a folder outside it.");
    }
    if (!values.problems().isEmpty()) {
      values.problems().forEach(problem -> err.println(PROGRAM + ": " + problem));
      return 2;
    }
    try {
      out.print(pack(values, tree.orElseThrow(), output.orElseThrow()));
      return 0;
    } catch (IOException e) {
      err.println(
          PROGRAM + ": " + (e instanceof FileSystemException ? e.toString() : e.getMessage()));
      return 1;
    }
  }

  private static String pack(FlagValues values, Path tree, Path output) throws IOException {
    if (!Files.isDirectory(tree)) {
      throw new IOException(
          tree + " is no folder. Name the folder `driver` of the unpacked package.");
    }
    Set<String> skipped =
        Stream.of(values.text(SKIP).split(",", -1))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toSet());
    Packer.Packed packed =
        new Packer(tree, values.text(CHIP), values.text(OS), values.text(KERNEL), skipped)
            .pack(Files.createDirectories(output).resolve(ARCHIVE));
    Files.writeString(
        output.resolve("Containerfile"),
        "FROM %s\nCOPY %s %s/driver\n".formatted(values.text(BASE), ARCHIVE, Names.IMAGE_PACKAGES));
    Manifest manifest = packed.manifest();
    String image = values.text(REPOSITORY) + ":" + manifest.tag();
    return """
        # Wrote %s with the SHA-256 %s.
        # Build its image in that folder: docker build --platform linux/%s -f Containerfile -t %s .
        # In the pool's spec.driver (hostPath or url may replace image):
        version: "%s"
        packages:
          - chip: "%s"
            arch: "%s"
            kernel: "%s"
            os: "%s"
            image: "%s"
            sha256: "%s"
        """
        .formatted(
            output.resolve(ARCHIVE),
            packed.sha256(),
            manifest.arch(),
            image,
            manifest.version(),
            manifest.chip(),
            manifest.arch(),
            manifest.kernel(),
            manifest.os(),
            image,
            packed.sha256());
  }
}
