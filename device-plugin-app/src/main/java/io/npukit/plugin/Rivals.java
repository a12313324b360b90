package io.npukit.plugin;

import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.SocketProbe;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds a plugin that serves the node without taking our lock, as the vendor's does. */
public final class Rivals {
  private static final String SUFFIX = ".sock";
  private static final Pattern NAMES =
      Pattern.compile(
          "Ascend(310|310P|910)(-[0-9]+c[.a-z0-9]*|-V|-VPro|-IPro)?|npu-core|davinci-mini");

  private Rivals() {}

  /** Returns whether we or the vendor give a resource or a socket this name, under any flags. */
  public static boolean sharesName(String name) {
    return NAMES.matcher(name).matches();
  }

  /** Returns the socket of a DRA driver of our name. Call it only while this process has none. */
  static Optional<Path> findDraDriver(Path hostRoot) {
    return Optional.of(KubeletPaths.under(hostRoot).draSocket(ClaimNames.DRIVER))
        .filter(socket -> Files.isDirectory(socket.resolveSibling(".")) && mayHaveListener(socket));
  }

  /** Returns the socket of a device plugin. Call it only while this process has none. */
  static Optional<Path> findPlugin(Path hostRoot) {
    Path folder = KubeletPaths.under(hostRoot).devicePlugins();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        String name = String.valueOf(file.getFileName());
        if (name.endsWith(SUFFIX)
            && sharesName(name.substring(0, name.length() - SUFFIX.length()))
            && mayHaveListener(file)) {
          return Optional.of(file);
        }
      }
      return Optional.empty();
    } catch (IOException | DirectoryIteratorException e) {
      // No kubelet has run yet, or its folder is closed to us. The kubelet's side reports both.
      return Optional.empty();
    }
  }

  /** Says who is there and what to do. It searches all processes, so it is not for each poll. */
  static String describe(Path socket) {
    return SocketProbe.conflict(socket).orElse("Another process was listening on " + socket + ".");
  }

  private static boolean mayHaveListener(Path socket) {
    try {
      return SocketProbe.hasListener(socket);
    } catch (IOException e) {
      return true;
    }
  }
}
