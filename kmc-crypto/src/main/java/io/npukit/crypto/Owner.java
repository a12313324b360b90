package io.npukit.crypto;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;

/** The user and group of a file. */
record Owner(UserPrincipal user, GroupPrincipal group) {
  static Owner of(PosixFileAttributes attributes) {
    return new Owner(attributes.owner(), attributes.group());
  }

  /** The JDK takes a name that no account has for a number. */
  static Owner lookUp(Path anyPath, int uid, int gid) throws IOException {
    UserPrincipalLookupService names = anyPath.getFileSystem().getUserPrincipalLookupService();
    return new Owner(
        names.lookupPrincipalByName(Integer.toString(uid)),
        names.lookupPrincipalByGroupName(Integer.toString(gid)));
  }
}
