import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { connect } from './api/connection';
import { App } from './shell/app';

connect();

createRoot(document.getElementById('root')!).render(
  <BrowserRouter basename="/admin" useTransitions={false}>
    <App />
  </BrowserRouter>,
);
