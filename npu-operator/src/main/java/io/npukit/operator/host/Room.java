package io.npukit.operator.host;

import java.io.File;
import java.nio.file.Path;

/** How much may be written to a disk without the kubelet evicting pods for it. */
public final class Room {
  private static final long SPARE_BYTES = 256L << 20;

  /** The kubelet's default thresholds of free space, for images and for its own files. */
  private static final int IMAGES_PERCENT = 15;

  private static final int KUBELET_PERCENT = 10;

  private Room() {}

  /** Returns the bytes for the file system of a path that exists. */
  public static long at(Path path) {
    File file = path.toFile();
    return of(file.getTotalSpace(), file.getUsableSpace());
  }

  /** A threshold that the disk is below already is not one that this kubelet uses. */
  static long of(long total, long free) {
    long images = total * IMAGES_PERCENT / 100;
    long kubelet = total * KUBELET_PERCENT / 100;
    long threshold = free >= images ? images : free >= kubelet ? kubelet : 0;
    return Math.max(0, free - Math.max(threshold, SPARE_BYTES));
  }
}
