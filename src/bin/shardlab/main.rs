fn main() -> std::process::ExitCode {
    shardlab::cli::main()
}
