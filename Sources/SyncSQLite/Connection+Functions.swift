import CSyncSQLite

/// The arguments of one call of an SQL function. They are valid only during that call.
package struct FunctionArguments {
  fileprivate let values: UnsafeBufferPointer<OpaquePointer?>

  /// Nil for NULL.
  package func int(at index: Int) -> Int? {
    value(at: index).map { Int(sqlite3_value_int64($0)) }
  }

  /// Nil for NULL.
  package func text(at index: Int) -> String? {
    value(at: index).map { String(decoding: Row.bytes(of: $0), as: UTF8.self) }
  }

  private func value(at index: Int) -> OpaquePointer? {
    guard values.indices.contains(index), sqlite3_value_type(values[index]) != SQLITE_NULL else {
      return nil
    }
    return values[index]
  }
}

extension Connection {
  /// Lets SQL call `function` for the length of `body`. An error of the function's ends the
  /// statement that has called it, and is thrown from here.
  package func withFunction<Value>(
    _ name: String, argumentCount: Int32, _ function: @escaping (FunctionArguments) throws -> Int,
    during body: () throws -> Value
  ) throws -> Value {
    let box = FunctionBox(function)
    let code = sqlite3_create_function(
      handle, name, argumentCount, SQLITE_UTF8, Unmanaged.passUnretained(box).toOpaque(),
      { context, count, values in
        let box = Unmanaged<FunctionBox>.fromOpaque(sqlite3_user_data(context))
        let values = UnsafeBufferPointer(start: values, count: Int(count))
        box.takeUnretainedValue().call(FunctionArguments(values: values), in: context)
      }, nil, nil)
    guard code == SQLITE_OK else { throw SQLiteError(handle) }
    defer {
      sqlite3_create_function(handle, name, argumentCount, SQLITE_UTF8, nil, nil, nil, nil)
      withExtendedLifetime(box) {}
    }
    do {
      return try body()
    } catch {
      throw box.error ?? error
    }
  }
}

private final class FunctionBox {
  private let function: (FunctionArguments) throws -> Int
  private(set) var error: (any Error)?

  init(_ function: @escaping (FunctionArguments) throws -> Int) {
    self.function = function
  }

  func call(_ arguments: FunctionArguments, in context: OpaquePointer?) {
    do {
      sqlite3_result_int64(context, Int64(try function(arguments)))
    } catch {
      self.error = error
      sqlite3_result_error_code(context, SQLITE_ERROR)
    }
  }
}
