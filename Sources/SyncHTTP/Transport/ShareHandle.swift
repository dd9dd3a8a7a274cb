import CSyncCurl

/// A libcurl share handle: it keeps one kind of data for the easy handles that are given it,
/// all on one thread.
final class ShareHandle {
  let pointer = curl_share_init()

  init(_ kind: curl_lock_data) { sync_share(pointer, kind) }

  deinit { curl_share_cleanup(pointer) }
}
