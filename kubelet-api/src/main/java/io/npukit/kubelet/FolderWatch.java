package io.npukit.kubelet;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports at once when certain files of a folder, or the folder itself, come or go. It may report
 * too often. Not thread-safe.
 */
final class FolderWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DevicePluginServer.class);

  private final Path folder;
  private final Set<String> names;
  private final ThreadFactory threads;
  private final Runnable onChange;
  private @Nullable WatchService service;
  private final Set<WatchKey> keys = new HashSet<>();
  private boolean warned;

  FolderWatch(Path folder, Set<String> files, ThreadFactory threads, Runnable onChange) {
    this.folder = folder.toAbsolutePath();
    this.names = new HashSet<>(files);
    this.threads = threads;
    this.onChange = onChange;
    for (Path step : this.folder) {
      names.add(step.toString());
    }
  }

  /**
   * Watches the folder as it is now, or its nearest ancestor while it is missing. Call it before
   * each look at the files.
   *
   * @return false if changes may go unreported
   */
  boolean renew() {
    try {
      if (service == null) {
        WatchService opened = folder.getFileSystem().newWatchService();
        service = opened;
        threads.newThread(() -> relay(opened)).start();
      }
      Path watched;
      do {
        watched = nearestFolder();
        watch(service, watched);
      } while (!watched.equals(nearestFolder()));
      return true;
    } catch (NoSuchFileException removedMeanwhile) {
      return false;
    } catch (IOException e) {
      if (!warned) {
        warned = true;
        LOG.warn(
            "Cannot watch {}: {}. Polling it instead; check its permissions and the fs.inotify"
                + " limits.",
            folder,
            e.toString());
      }
      return false;
    }
  }

  /**
   * Linux reports no removal of a folder that a socket is bound in, but its parent's watch does.
   */
  private void watch(WatchService events, Path watched) throws IOException {
    Set<WatchKey> renewed = new HashSet<>();
    renewed.add(watched.register(events, ENTRY_CREATE, ENTRY_DELETE));
    Path parent = watched.getParent();
    if (parent != null) {
      try {
        renewed.add(parent.register(events, ENTRY_CREATE, ENTRY_DELETE));
      } catch (AccessDeniedException e) {
        // The periodic check notices a removal instead.
      }
    }
    keys.removeAll(renewed);
    keys.forEach(WatchKey::cancel);
    keys.clear();
    keys.addAll(renewed);
  }

  private Path nearestFolder() {
    Path nearest = folder;
    while (!Files.isDirectory(nearest) && nearest.getParent() != null) {
      nearest = nearest.getParent();
    }
    return nearest;
  }

  private void relay(WatchService events) {
    try {
      while (true) {
        WatchKey signalled = events.take();
        boolean matters = false;
        for (WatchEvent<?> event : signalled.pollEvents()) {
          // An overflow has no context.
          matters |= event.context() == null || names.contains(event.context().toString());
        }
        if (!signalled.reset() || matters) {
          onChange.run();
        }
      }
    } catch (ClosedWatchServiceException | InterruptedException e) {
      LOG.trace("No longer watching {}", folder);
    }
  }

  @Override
  public void close() {
    try {
      if (service != null) {
        service.close();
      }
    } catch (IOException e) {
      LOG.debug("Cannot close the watch on {}", folder, e);
    }
  }
}
