mod spinner;

rekindle::export!();
