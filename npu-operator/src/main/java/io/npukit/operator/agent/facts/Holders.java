package io.npukit.operator.agent.facts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.npukit.command.flags.UserText;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the processes that have a chip open, or the driver's libraries loaded. */
public final class Holders {
  private static final Pattern HELD =
      Pattern.compile(
          "(/dev/(v?davinci\\w*|devmm_svm|hisi_hdc|dvpp_cmdlist)"
              + "|/lib(dcmi|ascend_hal|drvdsmi_host)\\.so[.0-9]*)( \\(deleted\\))?$");

  private Holders() {}

  /** Returns each as {@code python (pid 7)}, in order of process ID. */
  public static List<String> of(HostTree files) throws IOException {
    List<Integer> pids =
        files.list("/proc").stream()
            .filter(name -> name.matches("[0-9]{1,9}"))
            .map(Integer::valueOf)
            .sorted()
            .toList();
    List<String> holders = new ArrayList<>();
    for (int pid : pids) {
      String process = "/proc/" + pid;
      if (hasOpen(files, process) || hasMapped(files, process)) {
        holders.add("%s (pid %d)".formatted(name(files, process), pid));
      }
    }
    return holders;
  }

  private static boolean hasOpen(HostTree files, String process) {
    try (DirectoryStream<Path> open = Files.newDirectoryStream(files.resolve(process + "/fd"))) {
      for (Path descriptor : open) {
        if (leadsToDriver(descriptor)) {
          return true;
        }
      }
      return false;
    } catch (IOException | DirectoryIteratorException e) {
      return false; // The process has ended.
    }
  }

  private static boolean leadsToDriver(Path descriptor) {
    try {
      return HELD.matcher(Files.readSymbolicLink(descriptor).toString()).find();
    } catch (IOException e) {
      return false; // It was closed, and the others still count.
    }
  }

  private static boolean hasMapped(HostTree files, String process) {
    try (Stream<String> maps = Files.lines(files.resolve(process + "/maps"), ISO_8859_1)) {
      return maps.anyMatch(line -> HELD.matcher(line).find());
    } catch (IOException | UncheckedIOException e) {
      return false; // The process has ended.
    }
  }

  private static String name(HostTree files, String process) {
    try {
      return UserText.show(files.text(process + "/comm").orElse("process").strip());
    } catch (IOException e) {
      return "process";
    }
  }
}
